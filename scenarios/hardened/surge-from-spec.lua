-- A set's status lags, so the surge also counts the machines that the set has been told to have.
-- An old set may have one that neither shows, if it was scaled down before it saw its own creation.
-- Cost: a list for each old set, in each pass in which the newest could grow.

---@param reported integer
---@param set machineset
after("GetActualReplicaCountForMachineSets", function(reported, set)
  local pool, count = cache.get("pool", set), math.max(reported, set.replicas)
  if not pool or pool.template == set.template then return count end
  local machines = api.list("machine", set)
  if machines and #machines <= count then return count end
  requeue(pool, "5s")
  return machines and #machines or pool.replicas + pool.max_surge
end)
