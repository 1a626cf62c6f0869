-- Upstream does this only for a machine that is annotated itself, not through its Node.

---@param old machine?
---@param new machine?
on("provider", "machine", function(old, new)
  if old and new and old.phase ~= new.phase and new.last_applied_preserve ~= "" and not new.deleting then
    requeue(new, "0s")
  end
end)
