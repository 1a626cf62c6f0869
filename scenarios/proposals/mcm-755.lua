-- https://github.com/gardener/machine-controller-manager/issues/755
-- A machine whose VM is gone does not wait out the health timeout, or the creation timeout.
local patience = flag("lost-vm-timeout", "1m")

-- Upstream's own path declares it Failed, so machines are still replaced one at a time.
---@param usual number
---@param machine machine
---@return number?
local function timeout(usual, machine)
  local waited = now() - machine.phase_since
  if waited > usual or cloud.status(machine) ~= "NotFound" then return end
  if waited <= patience then requeue(machine, patience - waited + 1) end
  return math.min(usual, patience)
end

after("getEffectiveHealthTimeout", timeout)
after("getEffectiveCreationTimeout", {phase = "Pending"}, timeout)
