-- Only an error makes the core take its taint and cordon off a node that the provider spares.
-- Cost: the other nodes of that batch are reopened too, and go in a later pass.

---@param machine machine
after("MachineLister.Get", {within = "DeleteNodes", deleting = false}, function(_, machine)
  if (machine.preserved or machine.phase == "Failed") and cache.get("node", machine) then return "InternalError" end
end)
