-- A set deletes the machines that were marked by its scaler time. So that time must reach it
-- together with the lower replicas, or it replaces what it deletes.
-- Cost: a read in each pass of a set with a marked machine. It saves a write and a conflict.

---@param set machineset
---@param pool pool
after("SetNewMachineSetAnnotations", function(_, set, pool)
  if set.desired_replicas == pool.replicas then return end
  local listed = cache.get("machineset", set)
  set.scaler_time = listed and listed.scaler_time
end)

---@param set machineset
---@param pool pool
before("scaleMachineSet", function(set, pool)
  set.scaler_time = pool.scaler_time
end)

-- Two scale-downs in one second have the same time, so the time alone cannot tell.
---@param due boolean
---@param set machineset
after("getMachinesMarkedForDeletion", {deleting = false}, function(due, _, set)
  if not due then return end
  local pool = api.get("pool", set)
  if not pool then requeue(set, "5s") end
  return pool ~= nil and pool.replicas == set.desired_replicas
end)
