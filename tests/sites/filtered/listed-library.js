var listedLibrary = { open() {} };
