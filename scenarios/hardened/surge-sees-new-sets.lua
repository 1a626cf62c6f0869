-- A pass that does not see what the last one created or raised spends the surge again.
-- Cost: a list in each pass that would raise the newest set.

---@param sets machineset[]
---@return integer
local function wanted(sets)
  local sum = 0
  for _, set in ipairs(sets) do sum = sum + set.replicas end
  return sum
end

---@param size integer
---@param pool pool
---@param current integer
after("NewISNewReplicas", function(size, pool, current)
  if size <= current then return end
  local known = wanted(cache.list("machineset", pool))
  local live = api.list("machineset", pool)
  if live and wanted(live) <= known then return end
  requeue(pool, "5s")
  return current
end)
