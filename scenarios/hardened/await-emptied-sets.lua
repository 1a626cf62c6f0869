-- Upstream takes sets that all want nothing for a pool that wakes, and gives the newest its whole size.

---@param pool pool
before("isScalingEvent", {strategy = "RollingUpdate"}, function(pool)
  local wanted, old_machines = 0, 0
  for _, set in ipairs(cache.list("machineset", pool)) do
    wanted = wanted + set.replicas
    if set.template ~= pool.template then old_machines = old_machines + set.machines end
  end
  if wanted == 0 and old_machines > 0 then return false end
end)
