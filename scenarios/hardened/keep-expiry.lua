-- These functions write a new status that lacks the expiry time. If the cache is stale, they conflict.
-- Cost: a short preservation may now run out while creation still fails.

---@param machine machine
local function keep(machine)
  local cached = cache.get("machine", machine)
  if cached then machine.preserved_until = cached.preserved_until end
end

for _, writer in ipairs({"triggerCreationFlow", "machineCreateErrorHandler", "updateMachineStatusAndNodeCondition"}) do
  before("Machines.UpdateStatus", {within = writer}, keep)
end
