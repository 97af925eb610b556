version: "2"
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
formatters:
  enable: [gofmt]
run:
  build-tags: [slurm, exports]
