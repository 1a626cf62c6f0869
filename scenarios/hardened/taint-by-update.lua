-- Upstream's patch replaces the whole list of taints, and so undoes any change since its read.
-- Cost: a read and a write for each conflict.
local TAINT = "UpdateInProgress"

for caller, present in pairs({setUpdateInProgressTaint = true, removeUpdateInProgressTaint = false}) do
  ---@param node node
  instead("Nodes.Patch", {within = caller}, function(node)
    local err = api.update(node)
    while err == "Conflict" do
      local live
      live, err = api.get("node", node)
      if live and set_taint(live, TAINT, present) then err = api.update(live) end
    end
    return done(err)
  end)
end
