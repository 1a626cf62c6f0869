-- Upstream takes a node that its cache lacks for deleted.
-- Cost: a read in each deletion.

---@param node node
instead("NodeLister.Get", {within = "deleteNodeObject"}, function(node)
  return api.get("node", node)
end)

-- It does not even look if the Machine never got its node label.
---@param machine machine
before("deleteNodeObject", {has_node = false}, function(machine)
  local node, err = api.get("node", machine)
  if node and node.finalizer then
    node.finalizer = false
    err = api.update(node)
  end
  if node and not err then err = api.delete(node) end
  if err and err ~= "NotFound" then return err end
end)
