-- Upstream gives the newest set its surge once, on creating it.
-- Cost: a list in each pass that finds no surge.

---@param err Error?
---@param pool pool
after("reconcileClusterMachineDeployment", {
  strategy = "InPlaceUpdate", paused = false, max_unavailable = 0,
}, function(err, pool)
  local wanted, newest = 0, nil
  for _, set in ipairs(cache.list("machineset", pool)) do
    wanted = wanted + set.replicas
    if set.template == pool.template then newest = set end
  end
  if err or not newest or pool.max_surge == 0 or wanted ~= pool.replicas or newest.replicas == wanted then return end
  -- A machine that changes sets leaves the same sum for a moment.
  local machines = api.list("machine", pool)
  if not machines then return "InternalError" end
  if #machines > pool.replicas then return end
  newest.replicas = newest.replicas + 1
  return api.update(newest)
end)
