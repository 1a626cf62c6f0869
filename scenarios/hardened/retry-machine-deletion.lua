-- Upstream only logs a failure to delete a machine, and so waits for the set's resync.
-- Cost: a deletion that keeps failing is tried every 5 s.

---@param err Error?
---@param machine machine
after("Machines.Delete", {within = "prepareMachineForDeletion"}, function(err, machine)
  local cached = err and cache.get("machine", machine)
  local set = cached and cache.get("machineset", cached)
  if set then requeue(set, "5s") end
end)
