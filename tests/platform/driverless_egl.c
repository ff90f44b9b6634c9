/* An EGL that has no driver, so that each of its functions fails. */
#define FAILING(name)     \
    void *egl##name(void) \
    {                     \
        return 0;         \
    }

FAILING(BindAPI)
FAILING(ChooseConfig)
FAILING(CreateContext)
FAILING(CreatePbufferSurface)
FAILING(DestroyContext)
FAILING(DestroySurface)
FAILING(GetCurrentContext)
FAILING(GetCurrentDisplay)
FAILING(GetCurrentSurface)
FAILING(GetDisplay)
FAILING(GetError)
FAILING(GetProcAddress)
FAILING(Initialize)
FAILING(MakeCurrent)
FAILING(QueryAPI)
FAILING(QueryString)
FAILING(Terminate)
