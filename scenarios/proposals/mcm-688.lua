-- https://github.com/gardener/machine-controller-manager/issues/688
-- Several unhealthy machines of a pool are replaced at a time, in place of one.
local most = flag("max-replacements", 3)

-- For a while, one replacement shows as two machines: the one that goes, and the one that comes.
---@param machine machine
instead("canMarkMachineFailed", function(machine)
  local going, coming = 0, 0
  for _, other in ipairs(cache.list("machine", machine)) do
    if other.being_replaced and (other.phase == "Failed" or other.phase == "Terminating") then
      going = going + 1
    elseif other.being_replaced then
      coming = coming + 1
    end
  end
  return math.max(going, coming) < most
end)
