-- Nothing tells whose a cordon is, so the hard taint comes and goes without one.
-- Cost: a read for each write of that taint. A node shows as cordoned only once its machine is listed.

for _, writer in ipairs({"AddTaints", "CleanTaints"}) do
  ---@param node node
  before("Nodes.Update", {within = writer}, function(node)
    local live, err = api.get("node", node)
    if not live then return err end
    node.unschedulable = live.unschedulable
  end)
end
