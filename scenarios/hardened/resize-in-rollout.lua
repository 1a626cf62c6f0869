-- Scaling shares a change out among the sets by their sizes, whatever the rollout's bounds say.
-- Cost: after a scale-down, old machines go only as new ones become available.

---@param pool pool
before("isScalingEvent", {strategy = "RollingUpdate"}, function(pool)
  for _, set in ipairs(cache.list("machineset", pool)) do
    if set.template ~= pool.template and set.replicas > 0 then return false end
  end
end)

-- What the newest set no longer has room for, and is not available, need not be waited for.
---@param err Error?
---@param pool pool
after("reconcileClusterMachineDeployment", {strategy = "RollingUpdate"}, function(err, pool)
  local excess, newest = -pool.replicas - pool.max_surge, nil
  for _, set in ipairs(cache.list("machineset", pool)) do
    excess = excess + set.replicas
    if set.template == pool.template then newest = set end
  end
  if err or not newest or excess <= 0 or newest.replicas <= newest.available then return end
  newest.replicas = math.max(newest.available, newest.replicas - excess)
  return api.update(newest)
end)
