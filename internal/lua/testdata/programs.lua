-- The body of a sweep: writes a random program, runs it, and returns what it printed.
local function expression(depth)
  if depth == 0 then
    return pick('a', 'a', 'b', 'b', 'c', 't[1]', 't.x', 't[a]', '#t', '1', '2', '2.5', '"3"', '"s"', 'nil', 'true', '...', 'bump()', 'last(a)')
  end
  local x, y = expression(depth - 1), expression(depth - 1)
  local binary = x .. ' ' .. pick('+', '+', '-', '*', '..', '==', '~=', '<', '>=', 'and', 'and', 'or', 'or') .. ' ' .. y
  return pick(binary, binary, binary, binary, 'not ' .. x, '- ' .. x, '(' .. x .. ')', ('last(%s, %s)'):format(x, y), ('({%s, %s})[2]'):format(x, y))
end

local function place() return pick('a', 'b', 'c', 't[1]', 't.x', 't[a]', 't[b]') end

local function statement(depth)
  local x, y = expression(random(0, 2)), expression(random(0, 1))
  if depth == 0 or random(2) == 1 then
    return pick(
      ('%s = %s;'):format(place(), y),
      ('%s, %s = %s, %s;'):format(place(), place(), y, expression(0)),
      ('local %s = %s;'):format(pick('a', 'b', 'a, c'), x),
      ('print(%s);'):format(x))
  end
  local first, second = statement(depth - 1), statement(depth - 1)
  return pick(
    ('if %s then %s else %s end '):format(y, first, second),
    ('for %s = 1, 2 do %s %s end '):format(pick('a', 'i'), first, second),
    ('for b, c in ipairs{7, 8} do %s end '):format(first),
    ('repeat %s until true '):format(first),
    ('do local function h(...) %s return %s end %s print(h(5)) end '):format(first, y, second))
end

local program = [[
  local print, a, b, c, t = ..., 1, 2, 3, {4, 5, x = 6}
  local function bump() a = (tonumber(a) or 0) + 1 return a, 9 end
  local function last(x, y) return y or x end
  return (function(...) ]] .. statement(2) .. statement(2) .. statement(1) .. ' return a, b, c, t[1], t[2], t.x end)(7, 8)'
local printed = {}
return printed, assert(loadstring(program, '=program'))(function(...) printed[#printed + 1] = {...} end)
