<?php

class Failure extends Exception
{
    public function __construct(public string $reason) {}
}

class Other extends Exception {}

function fail()
{
    throw new Failure('boom');
}

function run()
{
    try {
        out('before');
        fail();
        out('skipped');
    } catch (Other $other) {
        out('wrong');
    } catch (Other | Failure $failure) {
        out('caught', $failure->reason);
    }
    out('after');
}
