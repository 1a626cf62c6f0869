-- `kubectl uncordon` does not lift a taint. It follows the live request, so that a late sync cannot
-- leave it behind.
-- Cost: a read in each sync, and two writes an update.

---@param cached node
before("syncNode", function(cached)
  local node, err = api.get("node", cached)
  if node and set_taint(node, "machineconfiguration.openshift.io/drained", node.drain_requested == "drain") then
    err = api.update(node)
  end
  return err
end)
