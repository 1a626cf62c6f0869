-- A machine whose in-place update failed counts as a replacement under way, and so blocks its own.
-- Cost: a failed update's machine is replaced after the health timeout, unless that is disabled.

---@param machine machine
before("canMarkMachineFailed", function(machine)
  for _, other in ipairs(cache.list("machine", machine)) do
    if other.being_replaced and other.phase ~= "InPlaceUpdateFailed" then return end
  end
  return true
end)
