-- Stages an upload, confirms the staged one, or removes the one in use. `args.key` is that of its kind.
local IN_USE, STAGED = key(args.key), key(args.key, 'staged')

local function read(pointer)
  local stored = call('GET', pointer)
  return stored and cjson.decode(stored)
end

local function drop(pointer)
  local upload = read(pointer)
  if upload then call('UNLINK', pointer, key(args.key, upload.id)) end
  return upload
end

local on = {}

function on.stage()
  drop(STAGED)
  call('SET', STAGED, args.upload, 'EX', args.seconds)
  return outcome('changed')
end

function on.confirm()
  local staged, in_use, log = read(STAGED), read(IN_USE), prepare_shop_log(args.entry)
  -- A second tap.
  if in_use and in_use.id == args.id then return outcome('changed') end
  if not staged or staged.id ~= args.id then return outcome('unchanged') end
  local lines = key(args.key, staged.id)
  if call('LLEN', lines) ~= staged.count then return outcome('unchanged') end
  drop(IN_USE)
  call('RENAME', STAGED, IN_USE)
  call('PERSIST', IN_USE)
  call('PERSIST', lines)
  log()
  return outcome('changed')
end

function on.remove()
  local log = prepare_shop_log(args.entry)
  if not drop(IN_USE) then return outcome('unchanged') end
  log()
  return outcome('changed')
end

return on[args.operation]()
