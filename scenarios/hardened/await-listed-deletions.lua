-- MCM serves one list at a time. A cache that lacks the last update shows no list, but then the
-- next update conflicts.
-- Cost: a scale-down may wait 30 s.

---@param pool pool
before("MachineDeploymentLister.Get", {within = "scaleDownMachineDeployment"}, function(pool)
  for _ = 1, 30 do
    local cached = cache.get("pool", pool)
    if not cached or not next(cached.trigger_deletion) then return end
    sleep("1s")
  end
end)
