--!strict
-- Like `assert`, but the type checker knows that what it returns is not `nil`.

return function<T>(value: T?): T
	if value == nil then
		error("a value that must be there is nil", 2)
	end
	return value
end
