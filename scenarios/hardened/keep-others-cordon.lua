-- The clean-up after a failed scale-down lifts only a cordon that nobody else wants.
-- Cost: none in requests. A restart forgets which cordons were a user's.

---@type table<string, boolean> by node: whether it was cordoned when it was chosen
local was_cordoned = {}

---@param node node
before("Nodes.Update", {within = "AddTaints"}, function(node)
  local cached = cache.get("node", node)
  was_cordoned[node.name] = cached and cached.unschedulable
end)

---@param node node
before("Nodes.Update", {within = "CleanTaints"}, function(node)
  local machine = cache.get("machine", node)
  if was_cordoned[node.name] or (machine and machine.deleting) then node.unschedulable = true end
end)
