-- Upstream only logs a failure to annotate a machine, and goes on to delete it.
-- Cost: while that write fails, the set neither creates nor deletes.
local STEP = "manageAutoPreservationOfFailedMachines"

---@type table<string, table<string, Error>> by set and machine, for the pass in progress
local failures = {}

---@param err Error?
---@param machine machine
after("Machines.Update", {within = STEP}, function(err, machine)
  failures[machine.set] = failures[machine.set] or {}
  failures[machine.set][machine.name] = err
end)

---@param set machineset
after(STEP, function(_, set)
  local _, err = next(failures[set.name] or {})
  failures[set.name] = nil
  return err
end)
