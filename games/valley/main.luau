local landscape = require("./landscape")
return { start = function() landscape.make() end }
