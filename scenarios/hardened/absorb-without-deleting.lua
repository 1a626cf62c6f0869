-- Upstream takes a Terminating machine for an updated one that the newest set has no room for yet.

---@param set machineset
---@param pool pool
before("scaleMachineSet", {within = "syncMachineSets"}, function(set, pool)
  if set.template ~= pool.template then return end
  local staying = 0
  for _, machine in ipairs(cache.list("machine", set)) do
    if not machine.deleting then staying = staying + 1 end
  end
  if staying <= set.replicas then return done() end
end)
