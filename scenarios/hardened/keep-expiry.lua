-- These functions write a new status that lacks the expiry time. If the cache is stale, they conflict.

---@param machine machine
local function keep(machine)
  local cached = cache.get("machine", machine)
  if cached then machine.preserved_until = cached.preserved_until end
end

before("Machines.UpdateStatus", {within = "triggerCreationFlow"}, keep)
before("Machines.UpdateStatus", {within = "updateMachineStatusAndNodeCondition"}, keep)
