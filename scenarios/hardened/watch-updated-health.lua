-- Upstream leaves InPlaceUpdateSuccessful only for Running, and no timeout runs in that phase.

---@param healthy boolean
---@param machine machine
after("isHealthy", {phase = "InPlaceUpdateSuccessful"}, function(healthy, machine)
  if healthy then return end
  machine.phase, machine.phase_since = "Unknown", now()
  if api.update_status(machine) then requeue(machine, "5s") end
end)
