-- A node that joined after its drain is open, and may have pods.
-- Cost: a read and a list in each deletion. No VM is deleted while the target cluster is down.

---@param machine machine
before("deleteVM", {has_node = true}, function(machine)
  local node, err = api.get("node", machine)
  if err == "NotFound" then return end
  local pods = node and api.list("pod", node)
  if not node or not pods then return "5s" end

  local in_use = node.open
  for _, pod in ipairs(pods) do
    in_use = in_use or not pod.daemon_set
  end
  if not in_use then return end
  machine.deletion_step = "drain"
  machine.operation_state = "Processing"
  return done(api.update_status(machine))
end)

-- One that joins while its VM is being deleted is closed before it takes any.
---@param cached node
after("NodeLister.Get", {within = "reconcileClusterNodeKey", unschedulable = false}, function(_, cached)
  local machine = cache.get("machine", cached)
  if not machine or machine.deletion_step ~= "delete-vm" then return end
  local node, err = api.get("node", cached)
  if node then
    node.unschedulable = true
    err = api.update(node)
  end
  return err
end)
