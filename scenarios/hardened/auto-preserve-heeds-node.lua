-- A Node's annotation overrides the Machine's, so the provider would take the set's off again.

---@param machine machine
before("addAutoPreserveAnnotationOnMachine", function(machine)
  local node = cache.get("node", machine)
  if (node and node.preserve ~= "") or machine.last_applied_preserve ~= "" then return false end
end)
