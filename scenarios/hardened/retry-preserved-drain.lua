-- Upstream reports a drain's error only the first time, when that changes the node's condition.
-- Cost: a drain that keeps failing is tried every 5 s.

---@param err Error?
---@param machine machine
after("drainPreservedNode", function(err, machine)
  if err then requeue(machine, "5s") end
end)
