-- A machine whose in-place update failed counts as a replacement under way, and so blocks its own.

---@param may boolean
---@param machine machine
after("canMarkMachineFailed", function(may, machine)
  if may then return end
  for _, other in ipairs(cache.list("machine", machine)) do
    if other.being_replaced and other.phase ~= "InPlaceUpdateFailed" then return false end
  end
  return true
end)
