// Package csharp_test builds the C# client once, and runs its tests on .NET and on Mono against real nodes.
package csharp_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/clients/csharp"
	"github.com/tickhold/tickhold/cmd/cli"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/protocol"
	"github.com/tickhold/tickhold/internal/test/processtest"
	"github.com/tickhold/tickhold/internal/test/programs"
	"github.com/tickhold/tickhold/internal/test/testmessages"
)

var (
	only = flag.String("only", "", "run the C# tests whose Class.Method contains this")
	keep = flag.Bool("keep", false, "build in Build~, which makes the next build quicker")
)

func TestCSharp(t *testing.T) {
	processtest.SkipIfUnwanted(t)
	dotnet := programs.Find(t, "dotnet")
	programs.Find(t, "redis-server")
	readInputs(t)
	built := t.TempDir()
	if *keep {
		built, _ = filepath.Abs("Build~")
	}
	frontier := processtest.BuildIn(t, "", protocol.Module+"/examples/frontier")
	writeGames(t, frontier, filepath.Join(built, "games"))
	build(t, ".", "Tests~", "-p:ArtifactsPath="+built, "-p:GeneratePackageOnBuild=true")

	nodes := startNodes(t, frontier)
	listed, _ := json.Marshal(nodes)
	t.Setenv("TICKHOLD_TEST_NODES", string(listed))
	tests := filepath.Join(built, "bin/Tickhold.Tests/release/Tickhold.Tests.dll")
	t.Run("dotnet", func(t *testing.T) { run(t, ".", dotnet, tests, *only) })
	t.Run("mono", func(t *testing.T) { run(t, ".", programs.Find(t, "mono"), tests, *only) })
	t.Run("package", func(t *testing.T) {
		said := run(t, t.TempDir(), dotnet, buildTheManual(t, built), nodes["frontier-lag"])
		if !strings.Contains(said, "Ada is at") {
			t.Errorf("the manual's program said %q", said)
		}
	})
}

// readInputs tells the cache of go test what only other programs read.
func readInputs(t *testing.T) {
	for _, folder := range []string{".", "../../gateway", "../../internal/datagram/testdata", "../../docs", "../../examples"} {
		must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "Build~" {
				return fs.SkipDir
			}
			_, _ = os.Stat(path)
			return nil // another package's test may have removed it
		}))
	}
}

// writeGames generates the types of the real games with their commands, and those of the tests' own.
func writeGames(t *testing.T, frontier processtest.Binary, folder string) {
	schema := func(game string) []string {
		return []string{"schema", "--lang", "csharp", "--out", filepath.Join(folder, game), "--namespace", "Games." + game}
	}
	run(t, t.TempDir(), string(frontier), "schema", "--lang", "csharp", "--out", filepath.Join(folder, "Frontier"))
	run(t, t.TempDir(), string(processtest.BuildIn(t, "", protocol.Module+"/examples/beacons")), schema("Beacons")...)
	for game, features := range map[string]tickhold.Features{"Demo": tickhold.BuiltIn(), "Odd": tickhold.BuiltIn().With(odd)} {
		if cli.Run(t.Context(), cli.Game{Name: game, Features: features}, schema(game), t.Output(), t.Output()) != 0 {
			t.Fatal("schema failed for", game)
		}
	}
	config, err := configs.Load(configs.Source{})
	must(t, err)
	notes, err := protocol.BuiltInNotes()
	must(t, err)
	for game, install := range map[string]func(*ecs.Rules){
		"Older":  csharp.InstallOlder,
		"Golden": func(r *ecs.Rules) { r.Sends(testmessages.GoldenFields{}) },
		"Scripted": func(r *ecs.Rules) {
			r.Sends(testmessages.Buy{}, testmessages.Bought{}, testmessages.Poke{}, testmessages.Poked{}, testmessages.Sail{})
		},
	} {
		rules := ecs.NewRules(config)
		install(rules)
		description, err := protocol.Describe(rules, notes)
		must(t, err)
		description.Namespace = "Games." + game
		text, err := protocol.Languages["csharp"].Print(description)
		must(t, err)
		write(t, filepath.Join(folder, game), "Messages.cs", string(text))
	}
}

var codeBlock = regexp.MustCompile("(?s)```csharp\n(.*?)```")

// buildTheManual makes a project outside the checkout, from the NuGet package, frontier's types and the README's code.
// The first block is its program. Each other is a class, or else the body of a method that has a client.
func buildTheManual(t *testing.T, built string) (program string) {
	readme, err := os.ReadFile("README.md")
	must(t, err)
	folder := t.TempDir()
	for i, match := range codeBlock.FindAllStringSubmatch(strings.ReplaceAll(string(readme), "\r", ""), -1) {
		code := match[1]
		if i > 0 && !strings.HasPrefix(code, "sealed class") {
			code = fmt.Sprintf("static class Block%d { static async Task Run(Client client) {\n%s} }", i, code)
		}
		if i > 0 {
			code = "using Tickhold; using Tickhold.Game; using Tickhold.Protocol;\n" + code
		}
		write(t, folder, fmt.Sprintf("Block%d.cs", i), code)
	}
	write(t, folder, "Manual.csproj", fmt.Sprintf(`<Project Sdk="Microsoft.NET.Sdk">
		<PropertyGroup>
			<OutputType>Exe</OutputType> <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
			<ImplicitUsings>enable</ImplicitUsings> <UseAppHost>false</UseAppHost> <RunAnalyzers>false</RunAnalyzers> <NuGetAudit>false</NuGetAudit>
			<RestoreSources>%[1]s/package/release</RestoreSources> <RestorePackagesPath>packages</RestorePackagesPath>
		</PropertyGroup>
		<ItemGroup> <PackageReference Include="Tickhold.Client" Version="*" /> <Compile Include="%[1]s/games/Frontier/*.cs" /> </ItemGroup>
	</Project>`, built))
	build(t, folder, "--output", "out")
	return filepath.Join(folder, "out/Manual.dll")
}

// build leaves no server running.
func build(t *testing.T, folder string, arguments ...string) {
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true")
	t.Setenv("DOTNET_TieredPGO", "0") // it makes a short run of the compiler slower
	run(t, folder, "dotnet", append([]string{"build", "--configuration", "Release", "--disable-build-servers", "-maxCpuCount:1", "--verbosity", "quiet"}, arguments...)...)
}

func run(t *testing.T, folder, program string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = folder
	command.WaitDelay = time.Minute // a child that outlives it may hold the pipe
	said, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, said)
	}
	t.Logf("%s took %v of CPU\n%s", filepath.Base(program), command.ProcessState.UserTime()+command.ProcessState.SystemTime(), said)
	return string(said)
}
