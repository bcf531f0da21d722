-- Runs the expression or chunk in ARGV[1] and describes its results or its error.
local function show(v, depth)
  if type(v) == 'string' then
    return '"' .. v:gsub('[%c"\\\127-\255]', function(c) return ('\\%03d'):format(c:byte()) end) .. '"'
  elseif type(v) == 'number' then
    return v ~= v and 'nan' or ('%.17g'):format(v) -- the sign of a NaN depends on the processor
  elseif type(v) == 'function' or type(v) == 'thread' then
    return type(v)
  elseif type(v) ~= 'table' then
    return tostring(v)
  elseif depth > 4 then
    return '...'
  end
  local parts, index = {}, 1
  for key, value in pairs(v) do
    if key == index then
      parts[#parts + 1], index = show(value, depth + 1), index + 1
    else
      parts[#parts + 1] = show(key, depth + 1) .. '=' .. show(value, depth + 1)
    end
  end
  return '{' .. table.concat(parts, ', ') .. '}'
end

local function report(ok, ...)
  local parts = {...}
  for i = 1, select('#', ...) do parts[i] = show(parts[i], 1) end
  return (ok and '= ' or 'error ') .. table.concat(parts, ', ')
end

-- A chunk that starts with "sweep" is run 1,000 times on a seeded generator, with helpers
-- to draw inputs, and is described by a checksum of all its results.
local function sweep(body)
  local function pick(...) return (select(math.random(select('#', ...)), ...)) end
  local function text(most, ...)
    local parts = {}
    for i = 1, math.random(0, most) do parts[i] = pick(...) end
    return table.concat(parts)
  end
  local run = assert(loadstring('local random, pick, text = ... ' .. body, '=test'))
  local sum, errors = 0, 0
  for seed = 1, 1000 do
    math.randomseed(seed * 7919)
    local line = report(pcall(run, math.random, pick, text))
    if line:find('^error') then errors = errors + 1 end
    for i = 1, #line do sum = (sum * 31 + line:byte(i)) % 4294967291 end
  end
  return 'checksum ' .. sum .. ' with ' .. errors .. ' errors'
end

local source = ARGV[1]:gsub(' \\n ', '\n')
if source:find('^sweep ') then return sweep(source:sub(7)) end
local run, complaint = loadstring('return ' .. source, '=test')
if not run then run, complaint = loadstring(source, '=test') end
if not run then return 'does not compile at ' .. complaint:match('^test:%d+') end
return report(pcall(run))
