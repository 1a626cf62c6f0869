-- A rollout lowers an old set for each unhealthy machine, and takes it that this one goes.
-- Cost: a preserved machine of an old template goes early in the rollout if it is not Running.

---@param set machineset
after("getMachinesToDelete", {phase = "!= Running"}, function(_, _, set)
  local pool = cache.get("pool", set)
  if pool and pool.template ~= set.template then return "first" end
end)
