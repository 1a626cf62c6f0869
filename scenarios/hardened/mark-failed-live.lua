-- The cache may not show the last failure yet. And a machine that has gone before its set replaced
-- it leaves nothing that is being replaced, only a gap.
-- Cost: a read and a list a failure. A pool that is short, as when frozen, fails no machine.

---@param may boolean
---@param machine machine
after("canMarkMachineFailed", function(may, machine)
  if not may then return end
  local pool = api.get("pool", machine)
  local machines = pool and api.list("machine", pool)
  if not pool or not machines then return false end
  for _, other in ipairs(machines) do
    if other.being_replaced and other.phase ~= "InPlaceUpdateFailed" then return false end
  end
  return #machines >= pool.replicas
end)
