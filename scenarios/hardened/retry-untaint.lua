-- Upstream goes by a note on the set, and drops that even if lifting a taint has failed.
local TAINT = "deployment.machine.sapcloud.io/prefer-no-schedule"

---@param set machineset
after("removeTaintNodesBackingMachineSet", function(_, set)
  for _, cached in ipairs(cache.list("node", set)) do
    if set_taint(cached, TAINT, false) then
      local node, err = api.get("node", cached)
      if node and set_taint(node, TAINT, false) then err = api.update(node) end
      if err and err ~= "NotFound" then return err end
    end
  end
end)
