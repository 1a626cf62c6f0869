-- The provider refuses such a node only after the core has tainted and drained it. In a paused
-- rollout it does not even refuse, and MCM then shrinks whichever set is larger.
-- Cost: a pool whose rollout stays paused is not scaled down.

---@param node node
before("GetScaleDownCandidates", function(node)
  local pool = cache.get("pool", node)
  for _, set in ipairs(pool and cache.list("machineset", pool) or {}) do
    if set.template ~= pool.template and (set.replicas > 0 or set.machines > 0) then return false end
  end
end)
