-- Upstream lifts the rollout's taint only from nodes that it has updated.
-- Cost: the set stays noted as tainted, so the next update does not taint those nodes.
local TAINT = "deployment.machine.sapcloud.io/prefer-no-schedule"
local IN_PLACE = {strategy = {"InPlaceUpdate", "ManualInPlaceUpdate"}}

---@param err Error?
---@param pool pool
after("reconcileClusterMachineDeployment", IN_PLACE, function(err, pool)
  if err then return end
  for _, set in ipairs(cache.list("machineset", pool)) do
    for _, machine in ipairs(set.template == pool.template and cache.list("machine", set) or {}) do
      local node = cache.get("node", machine)
      if node and set_taint(node, TAINT, false) then err = api.update(node) or err end
    end
  end
  return err
end)
