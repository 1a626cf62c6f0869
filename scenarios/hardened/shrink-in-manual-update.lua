-- Neither scaling nor a manual rollout lowers the sets that hold a scale-down's machines.

---@param set machineset
---@return integer
local function unmarked(set)
  local count = 0
  for _, machine in ipairs(cache.list("machine", set)) do
    if machine.priority ~= 1 then count = count + 1 end
  end
  return count
end

---@param pool pool
after("isScalingEvent", {strategy = "ManualInPlaceUpdate"}, function(_, pool)
  local sets, surplus = cache.list("machineset", pool), -pool.replicas
  for _, set in ipairs(sets) do surplus = surplus + set.replicas end
  for _, set in ipairs(sets) do
    local size = math.max(unmarked(set), set.replicas - surplus)
    if size < set.replicas then
      surplus = surplus - (set.replicas - size)
      set.replicas, set.scaler_time = size, pool.scaler_time
      if api.update(set) then return requeue(pool, "5s") end
    end
  end
end)
