-- Upstream sorts preserved machines last, even one that a scale-down has named.

---@param machine machine
after("getMachinesToDelete", {priority = 1}, function(_, machine)
  if machine.marked_at then return "first" end
end)
