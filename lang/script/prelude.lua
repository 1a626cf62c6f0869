-- Stands in for the parts of Lua's library whose results depend on addresses or on the clock.
-- luacheck: globals next pairs table.sort

local unordered, type, error = next, type, error

---A merge sort, so equal items keep their order.
---@generic T
---@param list T[]
---@param less? fun(a: T, b: T): boolean
local function sort(list, less)
  if #list < 2 then return end
  local left, right, half = {}, {}, #list // 2
  for i = 1, half do left[i] = list[i] end
  for i = half + 1, #list do right[i - half] = list[i] end
  sort(left, less)
  sort(right, less)
  local l, r = 1, 1
  for i = 1, #left + #right do
    local a, b = left[l], right[r]
    if a == nil or (b ~= nil and (less and less(b, a) or not less and b < a)) then
      list[i], r = b, r + 1
    else
      list[i], l = a, l + 1
    end
  end
end

---@param a number|string|boolean
---@param b number|string|boolean
---@return boolean
local function key_before(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "boolean" then return b and not a end
  if type(a) ~= "number" and type(a) ~= "string" then
    error("keys of this type have no order; key the table by names", 0)
  end
  return a < b
end

table.sort = sort

---@param map table
---@param previous? any
---@return any key
---@return any value
function next(map, previous)
  local least
  for key in unordered, map do
    if (previous == nil or key_before(previous, key)) and (least == nil or key_before(key, least)) then
      least = key
    end
  end
  return least, map[least]
end

---@param map table
---@return fun(): any, any
function pairs(map)
  local keys, at = {}, 0
  for key in unordered, map do keys[#keys + 1] = key end
  sort(keys, key_before)
  return function()
    repeat at = at + 1 until keys[at] == nil or map[keys[at]] ~= nil
    return keys[at], map[keys[at]]
  end
end
