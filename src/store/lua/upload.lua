-- Stages an upload, confirms the staged one, or else removes the one in use.
local IN_USE, STAGED = key('upload'), key('upload', 'staged')

local function read(pointer)
  local stored = call('GET', pointer)
  return stored and cjson.decode(stored)
end

local function drop(pointer)
  local upload = read(pointer)
  if upload then call('UNLINK', pointer, key('upload', upload.id)) end
  return upload
end

if args.stage then
  drop(STAGED)
  call('SET', STAGED, args.stage, 'EX', args.seconds)
  return reply({ changed = true })
elseif args.confirm then
  local staged, in_use = read(STAGED), read(IN_USE)
  -- A second tap.
  if in_use and in_use.id == args.confirm then return reply({ changed = true }) end
  if not staged or staged.id ~= args.confirm then return reply({}) end
  local lines = key('upload', staged.id)
  if call('LLEN', lines) ~= staged.count then return reply({}) end
  drop(IN_USE)
  call('RENAME', STAGED, IN_USE)
  call('PERSIST', IN_USE)
  call('PERSIST', lines)
elseif not drop(IN_USE) then
  return reply({})
end
log_for_shop(args.entry)
return reply({ changed = true })
