-- Scaling shares a change out among the sets by their sizes, whatever the rollout's bounds say.
-- Cost: a smaller size takes effect only as the new machines become available.

---@param pool pool
before("isScalingEvent", {strategy = "RollingUpdate"}, function(pool)
  for _, set in ipairs(cache.list("machineset", pool)) do
    if set.template ~= pool.template and set.replicas > 0 then return false end
  end
end)
