-- Scaling does nothing in the middle of an in-place update, and would hold the rollout up for good.
-- Cost: a smaller size takes effect only as the update ends.

---@param pool pool
before("isScalingEvent", {strategy = {"InPlaceUpdate", "ManualInPlaceUpdate"}}, function(pool)
  for _, set in ipairs(cache.list("machineset", pool)) do
    if set.template ~= pool.template and set.replicas > 0 then return false end
  end
end)
