-- https://github.com/gardener/machine-controller-manager/issues/755
-- A machine whose VM is gone does not wait out the health timeout, or the creation timeout.
local patience = flag("lost-vm-timeout", "1m")

-- Upstream's own path declares it Failed, so machines are still replaced one at a time.
---@param usual number
---@param since number
---@param machine machine
---@return number?
local function timeout(usual, since, machine)
  local waited = now() - since
  if waited > usual then return end
  if waited <= patience then return requeue(machine, patience - waited + 1) end
  if cloud.status(machine) == "NotFound" then return patience end
end

---@param usual number
---@param machine machine
after("getEffectiveHealthTimeout", function(usual, machine)
  return timeout(usual, machine.phase_since, machine)
end)

---@param usual number
---@param machine machine
after("getEffectiveCreationTimeout", {phase = "Pending"}, function(usual, machine)
  return timeout(usual, machine.phase_since, machine)
end)
