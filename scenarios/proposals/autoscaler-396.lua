-- https://github.com/gardener/autoscaler/issues/396
-- A machine whose creation keeps failing is no upcoming node, and its pool does not grow meanwhile.
-- So pending pods get another pool.
local patience = flag("failing-machine-patience", "2m")

---@param pool pool
---@return integer
local function failing(pool)
  local count = 0
  for _, machine in ipairs(cache.list("machine", pool)) do
    if machine.phase == "CrashLoopBackOff" and now() - machine.created_at > patience then
      count = count + 1
    end
  end
  return count
end

---@param upcoming integer
---@param pool pool
after("GetUpcomingNodes", function(upcoming, pool)
  if upcoming > 0 then return math.max(upcoming - failing(pool), 0) end
end)

---@param safe boolean
---@param pool pool
after("NodeGroupScaleUpSafety", function(safe, pool)
  return safe and failing(pool) == 0
end)
