-- These functions write a new status that lacks the expiry time. If the cache is stale, they conflict.
-- Cost: a short preservation may now run out while creation still fails.

---@type table<string, number?> by machine, as its flow began; an in-place update edits the cache
local expiries = {}

for _, flow in ipairs({"triggerCreationFlow", "inPlaceUpdate"}) do
  ---@param machine machine
  before(flow, function(machine) expiries[machine.name] = machine.preserved_until end)
end

for _, writer in ipairs({"triggerCreationFlow", "machineCreateErrorHandler", "updateMachineStatusAndNodeCondition"}) do
  ---@param machine machine
  before("Machines.UpdateStatus", {within = writer}, function(machine)
    machine.preserved_until = expiries[machine.name]
  end)
end

-- So does the end of an update.
---@param machine machine
before("Machines.UpdateStatus", {within = "reconcileMachineHealth", operation = "InPlaceUpdate"}, function(machine)
  local cached = cache.get("machine", machine)
  if cached then machine.preserved_until = cached.preserved_until end
end)
