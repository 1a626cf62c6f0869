-- Upstream wants every replica available, and a Failed, preserved machine is not for days.

---@param complete boolean
---@param pool pool
after("MachineDeploymentComplete", function(complete, pool)
  if complete or pool.updated ~= pool.replicas then return end
  local machines, kept = cache.list("machine", pool), false
  for _, machine in ipairs(machines) do
    local failed = machine.phase == "Failed" and machine.preserved
    local set = cache.get("machineset", machine)
    if not set or set.template ~= pool.template or not (failed or machine.phase == "Running") then return end
    kept = kept or failed
  end
  return kept and #machines == pool.replicas
end)
