-- https://github.com/gardener/machine-controller-manager/pull/1124
-- A failed creation writes a whole new status. That keeps the preservation's expiry time.

---@type table<string, number> of the machines whose error is being recorded
local expiries = {}

---@param machine machine
before("machineCreateErrorHandler", function(machine)
  expiries[machine.name] = machine.preserved_until
end)

---@param machine machine
before("Machines.UpdateStatus", {within = "machineCreateErrorHandler"}, function(machine)
  machine.preserved_until = expiries[machine.name]
  expiries[machine.name] = nil
end)
