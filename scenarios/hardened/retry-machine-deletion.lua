-- Upstream only logs a failure to delete a machine, and so waits for the set's resync.
-- Cost: a deletion that keeps failing is tried every 5 s.

---@param err Error?
---@param machine machine
after("Machines.Delete", {within = "prepareMachineForDeletion"}, function(err, machine)
  local cached = err and cache.get("machine", machine)
  local set = cached and cache.get("machineset", cached)
  if set then requeue(set, "5s") end
end)

-- So does a deployment that is being deleted, for its sets.
---@param err Error?
---@param set machineset
after("MachineSets.Delete", {within = "terminateMachineSets"}, function(err, set)
  local pool = err and cache.get("pool", set)
  if pool then requeue(pool, "5s") end
end)
